// A stand-in for Unity's vectors and transforms, after its scripting reference.
using System;
using System.Collections.Generic;
using System.Linq;
using Numerics = System.Numerics;

namespace UnityEngine
{
    public static class Mathf
    {
        public static float Abs(float value) => Math.Abs(value);
        public static float Max(float a, float b) => Math.Max(a, b);
        public static float Sin(float angle) => (float)Math.Sin(angle);
        public static float Cos(float angle) => (float)Math.Cos(angle);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }

        public static Vector3 zero => new Vector3();
        public static Vector3 one => new Vector3(1, 1, 1);
        public float this[int axis] => axis == 0 ? x : axis == 1 ? y : z;
        public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator *(float by, Vector3 a) => Scale(a, new Vector3(by, by, by));

        internal Numerics.Vector3 Inner => new Numerics.Vector3(x, y, z);
        internal static Vector3 Of(Numerics.Vector3 a) => new Vector3(a.X, a.Y, a.Z);
    }

    public struct Quaternion
    {
        const float Degree = (float)Math.PI / 180;

        internal Numerics.Quaternion Inner;

        // About Z, then X, then Y.
        public static Quaternion Euler(float x, float y, float z) => new Quaternion
        {
            Inner = Numerics.Quaternion.CreateFromYawPitchRoll(y * Degree, x * Degree, z * Degree)
        };

        public static Quaternion operator *(Quaternion a, Quaternion b) =>
            new Quaternion { Inner = a.Inner * b.Inner };

        public static Vector3 operator *(Quaternion turn, Vector3 a) =>
            Vector3.Of(Numerics.Vector3.Transform(a.Inner, turn.Inner));

        public Vector3 eulerAngles
        {
            get
            {
                Vector3 right = this * new Vector3(1, 0, 0), up = this * new Vector3(0, 1, 0);
                Vector3 forward = this * new Vector3(0, 0, 1);
                return new Vector3(Degrees(Math.Asin(-forward.y)),
                    Degrees(Math.Atan2(forward.x, forward.z)), Degrees(Math.Atan2(right.y, up.y)));
            }
        }

        static float Degrees(double angle) => ((float)angle / Degree + 360) % 360;
    }

    public struct Matrix4x4
    {
        // Numerics multiplies a row by a matrix, and Unity a matrix by a column.
        Numerics.Matrix4x4 inner;

        public static Matrix4x4 TRS(Vector3 position, Quaternion rotation, Vector3 scale) => new Matrix4x4
        {
            inner = Numerics.Matrix4x4.CreateScale(scale.Inner) *
                Numerics.Matrix4x4.CreateFromQuaternion(rotation.Inner) *
                Numerics.Matrix4x4.CreateTranslation(position.Inner)
        };

        public static Matrix4x4 operator *(Matrix4x4 a, Matrix4x4 b) => new Matrix4x4 { inner = b.inner * a.inner };

        public Matrix4x4 inverse
        {
            get
            {
                Numerics.Matrix4x4.Invert(inner, out Numerics.Matrix4x4 inverted);
                return new Matrix4x4 { inner = inverted };
            }
        }

        public Vector3 MultiplyPoint3x4(Vector3 point) => Vector3.Of(Numerics.Vector3.Transform(point.Inner, inner));
    }

    public sealed class Transform : Component, System.Collections.IEnumerable
    {
        public Transform parent;
        public Vector3 localPosition, localScale = Vector3.one;
        public Quaternion localRotation = Quaternion.Euler(0, 0, 0);

        public Transform root => parent?.root ?? this;
        public Quaternion rotation => parent == null ? localRotation : parent.rotation * localRotation;
        public Vector3 eulerAngles => rotation.eulerAngles;
        public Vector3 forward => rotation * new Vector3(0, 0, 1);
        public Vector3 up => rotation * new Vector3(0, 1, 0);
        public Vector3 lossyScale => Vector3.Scale(parent?.lossyScale ?? Vector3.one, localScale);

        public Matrix4x4 localToWorldMatrix
        {
            get
            {
                Matrix4x4 own = Matrix4x4.TRS(localPosition, localRotation, localScale);
                return parent == null ? own : parent.localToWorldMatrix * own;
            }
        }

        public Vector3 position
        {
            get => localToWorldMatrix.MultiplyPoint3x4(Vector3.zero);
            set => localPosition = parent?.localToWorldMatrix.inverse.MultiplyPoint3x4(value) ?? value;
        }

        internal List<Transform> Children =>
            Stage.Objects.Select(each => each.transform).Where(each => each.parent == this).ToList();

        public System.Collections.IEnumerator GetEnumerator() => Children.GetEnumerator();
    }
}
